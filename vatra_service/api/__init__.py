"""DRF plumbing: views, inputs, problems, paging and the schema. Knows no game."""
