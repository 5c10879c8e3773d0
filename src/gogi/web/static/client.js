// Calls the server's API.
import { getMessage, hasMessage } from "./messages.js";

export const MAX_UPLOAD_BYTES = 5 << 20;

/** Return the response to a GET, or with `body` (an object or a file) to a POST. Throw an Error with the server's message. */
export async function sendRequest(path, parameters = {}, body = undefined) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const options = {
    method: body === undefined ? "GET" : "POST",
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { "Content-Type": "application/json" } : {},
  };
  const response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`, options).catch(() => {
    throw new Error(getMessage("offline"));
  });
  if (response.ok) return response;
  const { error = response.statusText, reason } = await response.json().catch(() => ({}));
  throw new Error(hasMessage(`error_${reason}`) ? getMessage(`error_${reason}`) : getMessage("errorPrefix") + error);
}

export async function fetchJson(...request) {
  return (await sendRequest(...request)).json();
}

/** Save the response as the file `name`, and return its headers. */
export async function downloadFile(name, ...request) {
  const response = await sendRequest(...request);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return response.headers;
}
