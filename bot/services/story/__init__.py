"""A campaign's story: its scenes, its recap, and the page that holds it all."""
