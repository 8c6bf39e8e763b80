"""The copy of the grades that nbgrader's own tools read and edit."""
