// What the three apps share: the data, the routes and the calls to the server.
import "./desk.css";

const customers = ["Acme", "Globex", "Initech", "Umbrella", "Hooli", "Stark", "Wayne"];
const statuses = ["Open", "Packed", "Shipped"];
const pageSize = 10;

export const pageCount = 100;
export const countries = ["France", "Germany", "Japan", "Norway"];
export const emptyOrder = { customer: "", country: "", gift: false, delivery: "" };
export const routes = [
  { hash: "#orders", label: "Orders" },
  { hash: "#new", label: "New order" },
];

export function ordersOn(page) {
  return Array.from({ length: pageSize }, (_, i) => {
    const n = (page - 1) * pageSize + i;
    return {
      id: 1001 + n,
      customer: customers[n % customers.length],
      status: statuses[n % statuses.length],
      total: `${20 + ((n * 37) % 480)} EUR`,
    };
  });
}

export function currentRoute() {
  return location.hash === "#new" ? "#new" : "#orders";
}

export function describe(order) {
  const fields = Object.entries(order).map(([name, value]) => `${name}=${value ?? ""}`);
  return `State: ${fields.join("; ")}`;
}

export async function report(event, fields) {
  const response = await fetch("/report", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ event, ...fields }),
  });
  return response.json();
}

export async function save(order) {
  const saved = await report("order", order);
  return `Saved the order for ${saved.customer}`;
}
