// Requests to a widget's Python side (Answering in widget.py) that are answered even if the
// connection is cut meanwhile. The Lab tab uses this file too, so it imports nothing.

/** How often a request that is still open is followed by an echo. */
const ECHO_MS = 1500;

const bytesOf = (view) => view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);

/**
 * Makes `ask(what, more, body)`, which promises the reply as `unpack` reads it.
 *
 * Messages are handled in order. So once a later one has come back, any earlier request that is
 * still open was lost, or its reply was, and it is sent again.
 */
export function asker(model, unpack, signal) {
  // A notebook can show one widget twice, and then both views hear every reply.
  const view = Math.random().toString(36).slice(2);
  const open = new Map();
  let sent = 0;
  let sentAtLastLook = 0;

  function send(message, body) {
    try {
      model.send(message, undefined, body ? [body] : []);
    } catch {
      // The connection is closed, so this is one more lost message.
    }
  }

  function post(request) {
    request.number = ++sent;
    send(request.message, request.body);
  }

  function hear(message, [body] = []) {
    const request = open.get(message.ticket);
    const reached = message.view === view ? message.echo : request?.number;
    open.delete(message.ticket);
    for (const other of open.values()) if (other.number < reached) post(other);
    request?.resolve(unpack(bytesOf(body)));
  }

  function look() {
    const overdue = [...open.values()].some(({ number }) => number <= sentAtLastLook);
    if (overdue) send({ view, echo: ++sent });
    sentAtLastLook = sent;
  }

  const timer = setInterval(look, ECHO_MS);
  model.on("msg:custom", hear);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    model.off("msg:custom", hear);
  });
  return (what, more, body) =>
    new Promise((resolve) => {
      const ticket = `${view} ${sent}`;
      open.set(ticket, { message: { ...more, ask: what, ticket }, body, resolve });
      post(open.get(ticket));
    });
}
