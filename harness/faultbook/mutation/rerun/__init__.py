"""Running again only what an edit can have changed."""
