"""What a corpus is like, and what each account does to it. None of it needs training."""

from core.description.description import TABLES, Description, describe

__all__ = ["TABLES", "Description", "describe"]
