"""The class: its people, whose each submission is, teams and lateness."""
