"""Local and object storage, the cache, and the shards in it."""
