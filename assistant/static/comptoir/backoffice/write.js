// The form on which staff write first.

import "./file_picker.js";

const form = document.getElementById("write-form");

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) form.requestSubmit();
});
