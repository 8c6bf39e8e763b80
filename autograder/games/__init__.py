"""The finished games. The rules and the solver are pure; the widgets and the terminal are thin layers on them."""
