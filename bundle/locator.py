"""Where numba finds the bundle's compiled loops."""

from numba import config
from numba.core.caching import UserWideCacheLocator


class InOneFolder(UserWideCacheLocator):
    """numba's own would tie them to the program's file and place, and so compile again on each user's machine."""

    def get_cache_path(self) -> str:
        return str(config.CACHE_DIR)

    def get_source_stamp(self) -> int:
        return 0
