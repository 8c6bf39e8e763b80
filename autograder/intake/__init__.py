"""Files, zips and rosters to submissions."""
