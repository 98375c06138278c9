"""From text to tokens and back: model download and conversion, tokenizer, sampling, chat."""
