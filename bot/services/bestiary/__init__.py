"""NPC sheets that a campaign's GMs share."""
