"""The browser edition: the released course as a static JupyterLite site."""
