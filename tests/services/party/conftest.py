from tests.storage.postgres import database, postgres, url

__all__ = ["database", "postgres", "url"]
