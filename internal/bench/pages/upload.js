document.querySelector("input").addEventListener("change", async (event) => {
  const [file] = event.target.files;
  navigator.sendBeacon("/report", JSON.stringify({ name: file.name, content: await file.text() }));
});
