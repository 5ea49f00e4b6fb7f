import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Each test has an empty cache folder of its own."""
    monkeypatch.setattr("hueandcry.model.maps.cache.user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "hueandcry" / "maps"
