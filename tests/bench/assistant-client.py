"""Holds a streamed conversation with the assistant at OPENAI_BASE_URL, through OpenAI's own client."""

import json

import openai

client = openai.OpenAI(max_retries=0)
assert [model.id for model in client.models.list()] == ["personal"]

messages = [{"role": "system", "content": "You are a geography teacher."}]
pieces, prompt_tokens = [], []
for question in ["What is the capital of France?", "Which city did you just name?"]:
    messages.append({"role": "user", "content": question})
    stream = client.chat.completions.create(
        model="personal", messages=messages, stream=True, stream_options={"include_usage": True}, temperature=0, max_tokens=24
    )
    chunks = list(stream)
    words = [chunk.choices[0].delta.content for chunk in chunks[:-2]]
    assert len(words) > 1 and chunks[-2].choices[0].finish_reason in ("stop", "length")
    pieces += words
    prompt_tokens.append(chunks[-1].usage.prompt_tokens)
    messages.append({"role": "assistant", "content": "".join(words)})
assert prompt_tokens[1] > prompt_tokens[0]

try:
    client.with_options(api_key="wrong").models.list()
    raise SystemExit("A wrong key was accepted.")
except openai.AuthenticationError as error:
    status = error.status_code

print(json.dumps({"pythonClient": openai.__version__, "pythonPieces": len(pieces), "pythonLastReply": messages[-1]["content"], "pythonWrongKey": status}))
