// Lists the files that will go with a message. Choosing again adds to them, and each can be removed.

const [picker, input, list] = ["file-picker", "files", "chosen-files"].map((id) => document.getElementById(id));
let chosen = [];

function show(files) {
  const transfer = new DataTransfer();
  for (const file of (chosen = files)) transfer.items.add(file);
  input.files = transfer.files;
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 1e6;
  input.setCustomValidity(megabytes > picker.dataset.mostMegabytes ? picker.dataset.tooLarge : "");
  list.replaceChildren(...files.map(row));
}

function row(file) {
  const item = document.createElement("li");
  const name = Object.assign(document.createElement("span"), { textContent: file.name });
  const { remove } = picker.dataset;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: remove });
  button.ariaLabel = `${remove} ${file.name}`;
  button.addEventListener("click", () => {
    dropFiles([file]);
    input.focus();
  });
  item.append(name, button);
  return item;
}

const isSame = (one, other) => ["name", "size", "lastModified"].every((key) => one[key] === other[key]);

export const chosenFiles = () => chosen;
export const dropFiles = (files) => show(chosen.filter((file) => !files.includes(file)));

picker.classList.add("is-listed");
show([...input.files]);
input.addEventListener("change", () => {
  show([...chosen, ...[...input.files].filter((file) => !chosen.some((other) => isSame(file, other)))]);
  input.form.querySelector("textarea").focus();
});
