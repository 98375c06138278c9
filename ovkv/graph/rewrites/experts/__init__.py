"""Finds routed experts, so that only those which a row chose are computed."""
