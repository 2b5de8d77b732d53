"""What the window shows and edits. It knows no widget."""

from vowelgui.state.document import Document
from vowelgui.state.workspace import Workspace

__all__ = ["Document", "Workspace"]
