"""Tables, queries and migrations. It stores JSON as text and knows no rules."""
