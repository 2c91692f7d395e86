// Each button has a listener of its own, as on a page that a framework did not render.
for (const button of document.querySelectorAll("tbody button")) {
  button.addEventListener("click", () => {
    const row = button.closest("tr").rowIndex;
    document.getElementById("status").textContent = `Editing row ${row}`;
    fetch("/report", { method: "POST", body: JSON.stringify({ event: "row", row }) });
  });
}
