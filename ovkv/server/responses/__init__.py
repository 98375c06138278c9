"""Stored responses, in memory or in the state folder."""
