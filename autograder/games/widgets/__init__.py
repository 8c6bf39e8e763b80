"""The boards, on stock ipywidgets 7.7 and 8. Python draws them as HTML, and the browser takes the input."""
