"""Speed, as ratios measured side by side. `make bench` runs them; docs/speed.md describes them."""
