"""The boards, in stock ipywidgets 7.7 and 8. Everything is shown inside a widget, and nothing is printed."""
