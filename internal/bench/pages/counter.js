let count = 0;
document.querySelector("button").addEventListener("click", () => {
  count++;
  document.querySelector("p").textContent = `Holds ${count} items`;
  navigator.sendBeacon("/report", JSON.stringify({ count }));
});
