"""`ovkv serve`: the OpenAI API over ovkv's public interface.

app (HTTP) -> schema (a Job) -> engine (admission, then a generation) -> replies (OpenAI's shapes).
On Ray, a handle to many engines stands where the one engine does.
"""
