"""course.toml, and loading an assignment."""
