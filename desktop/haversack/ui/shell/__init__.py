"""The main window, with its menus, roster and pages. It knows the views, and no view knows it."""
