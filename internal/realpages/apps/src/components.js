import "@shoelace-style/shoelace/dist/components/alert/alert.js";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import { css, html, LitElement, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import {
  countries, currentRoute, describe, emptyOrder, ordersOn, pageCount, report, routes, save,
} from "./desk.js";

class OrderList extends LitElement {
  static properties = { page: { state: true }, shown: { state: true }, archived: { state: true } };
  static styles = css`table { width: 100%; text-align: left; }`;

  constructor() {
    super();
    this.page = 1;
    this.shown = null;
    this.archived = [];
  }

  turnTo(page) {
    this.page = page;
    report("page", { page });
  }

  archive() {
    this.archived = [...this.archived, this.shown.id];
    report("archive", { id: this.shown.id });
    this.shown = null;
  }

  row(order) {
    return html`<tr>
      <td>${order.id}</td>
      <td>${order.customer}</td>
      <td>${this.archived.includes(order.id) ? "Archived" : order.status}</td>
      <td>${order.total}</td>
      <td><sl-button size="small" @click=${() => (this.shown = order)}>Open ${order.id}</sl-button></td>
    </tr>`;
  }

  dialog({ id, customer, total }) {
    const close = () => (this.shown = null);
    return html`<sl-dialog open label="Order ${id}" @sl-after-hide=${close}>
      ${customer} owes ${total}.
      <sl-button slot="footer" @click=${close}>Cancel</sl-button>
      <sl-button slot="footer" variant="primary" @click=${this.archive}>Archive</sl-button>
    </sl-dialog>`;
  }

  render() {
    const { page } = this;
    return html`<h1>Orders</h1>
      <sl-button ?disabled=${page === 1} @click=${() => this.turnTo(page - 1)}>Previous page</sl-button>
      <span>${`Page ${page} of ${pageCount}`}</span>
      <sl-button ?disabled=${page === pageCount} @click=${() => this.turnTo(page + 1)}>Next page</sl-button>
      <table aria-label="Orders">
        <thead><tr><th>Order</th><th>Customer</th><th>Status</th><th>Total</th><th>Actions</th></tr></thead>
        <tbody>${repeat(ordersOn(page), (order) => order.id, (order) => this.row(order))}</tbody>
      </table>
      ${this.shown ? this.dialog(this.shown) : nothing}`;
  }
}

class NewOrder extends LitElement {
  static properties = { order: { state: true }, result: { state: true } };
  static styles = css`form { display: grid; gap: 12px; max-width: 480px; } sl-checkbox { justify-self: start; }`;

  constructor() {
    super();
    this.order = emptyOrder;
    this.result = "";
  }

  async submit(event) {
    event.preventDefault();
    this.result = await save(this.order);
  }

  render() {
    const { order } = this;
    const set = (name, property = "value") => (event) => {
      this.order = { ...this.order, [name]: event.target[property] };
    };
    return html`<h1>New order</h1>
      <form @submit=${this.submit}>
        <sl-input label="Customer" .value=${order.customer} @sl-input=${set("customer")}></sl-input>
        <sl-select label="Country" .value=${order.country} @sl-change=${set("country")}>
          ${countries.map((country) => html`<sl-option value=${country}>${country}</sl-option>`)}
        </sl-select>
        <sl-checkbox .checked=${order.gift} @sl-change=${set("gift", "checked")}>Gift wrap</sl-checkbox>
        <sl-input label="Delivery" type="date" .value=${order.delivery} @sl-input=${set("delivery")}></sl-input>
        <sl-button type="submit" variant="primary">Save order</sl-button>
        <p id="state">${describe(order)}</p>
        ${this.result ? html`<sl-alert open variant="success">${this.result}</sl-alert>` : nothing}
      </form>`;
  }
}

class OrderDesk extends LitElement {
  static styles = css`nav, main { padding: 4px 24px; }`;

  constructor() {
    super();
    addEventListener("hashchange", () => this.requestUpdate());
  }

  render() {
    return html`<nav>
        ${routes.map(({ hash, label }) => html`<sl-button variant="text" href=${hash}>${label}</sl-button>`)}
      </nav>
      <main>${currentRoute() === "#new" ? html`<new-order></new-order>` : html`<order-list></order-list>`}</main>`;
  }
}

customElements.define("order-list", OrderList);
customElements.define("new-order", NewOrder);
customElements.define("order-desk", OrderDesk);
document.getElementById("app").append(document.createElement("order-desk"));
