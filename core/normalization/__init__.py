"""Talker-normalization accounts. To add one, write one `define(...)` in accounts.py."""

from core.normalization.account import Account
from core.normalization.accounts import ACCOUNTS, FAMILIES, account, define
from core.normalization.normalizer import Normalizer
from core.normalization.own import OwnAccount

__all__ = ["ACCOUNTS", "FAMILIES", "Account", "Normalizer", "OwnAccount", "account", "define"]
