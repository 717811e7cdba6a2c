"""What passes, hockey and basketball share: loading games, keeping models, and listing."""
