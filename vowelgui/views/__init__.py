"""What each figure shows. These functions touch no widget, so they run off the GUI thread."""
