// Holds each message until the server has it. It survives a reload, and the server ignores a repeated id.

import { call, kept } from "./server.js";

const RETRY_MS = 2000;

export class Outbox {
  #messages;
  #isSending = false;

  constructor(form, { onChange, onSent, onRefused, onOffline }) {
    Object.assign(this, { form, onChange, onSent, onRefused, onOffline });
    this.#messages = JSON.parse(kept.getItem(`outbox:${form.action}`) ?? "[]");
  }

  get messages() {
    return this.#messages;
  }

  add(text, isEditing) {
    // Not randomUUID, which needs HTTPS.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#keep([...this.#messages, { id, text, isEditing }]);
    this.flush();
  }

  // A message stays on show until the log has it, so that it never blinks out.
  forget(isInLog) {
    this.#keep(this.#messages.filter(({ id }) => !isInLog(id)));
  }

  async flush() {
    const message = this.#messages.find(({ isSent }) => !isSent);
    if (!message || this.#isSending) return;
    this.#isSending = true;
    const response = await this.#post(message).catch(() => null);
    this.#isSending = false;

    if (!response || response.status >= 500) {
      this.onOffline();
      setTimeout(() => this.flush(), RETRY_MS);
      return;
    }
    if (response.ok) {
      message.isSent = true;
      this.onSent();
    } else {
      this.forget((id) => id === message.id);
      this.onRefused(message.text, await response.text());
    }
    this.flush();
  }

  #post({ id, text, isEditing }) {
    const body = new URLSearchParams({ text, client_id: id, ...(isEditing && { is_editing: "1" }) });
    return call(this.form.action, { method: "POST", body, signal: AbortSignal.timeout(15000) });
  }

  #keep(messages) {
    this.#messages = messages;
    kept.setItem(`outbox:${this.form.action}`, JSON.stringify(messages));
    this.onChange();
  }
}
