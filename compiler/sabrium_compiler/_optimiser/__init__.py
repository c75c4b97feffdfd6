"""From a flat program to an order and slots that keep both engines busy."""
