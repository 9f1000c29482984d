from reference.conftest import hermit

__all__ = ["hermit"]
