// The line about the previous conversation goes once something else is done, or its Undo would seem to be for that.

export function dropJustDone() {
  document.getElementById("just-done")?.remove();
  const address = new URL(location);
  for (const name of ["done", "replied"]) address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}
