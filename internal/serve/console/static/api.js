// A browser may forbid storage. The token then lasts as long as the page.
let token = "";
try {
  token = localStorage.getItem("tci-token") ?? "";
} catch {}

export function keepToken(given) {
  token = given.trim();
  try {
    localStorage.setItem("tci-token", token);
  } catch {}
}

// send throws an error with the server's words and code. One with no code got no answer.
export async function send(method, path, body, { timeout = 15000, priority = "auto" } = {}) {
  const headers = /^[!-~]+$/.test(token) ? { Authorization: `Bearer ${token}` } : {};
  if (body) headers["Content-Type"] = "application/json";
  let response;
  try {
    response = await fetch(`v1/${path}`, { method, headers, priority, body: body && JSON.stringify(body), signal: AbortSignal.timeout(timeout) });
  } catch {
    throw new Error("tci serve did not answer");
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `tci serve answered ${response.status}` }));
  throw Object.assign(new Error(refusal.error), { code: refusal.code });
}

export const call = async (...request) => (await send(...request)).json();
