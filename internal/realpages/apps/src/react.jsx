import {
  Alert, AppBar, Button, Checkbox, Dialog, DialogActions, DialogContent, DialogTitle,
  FormControlLabel, MenuItem, Stack, Table, TableBody, TableCell, TableHead, TableRow,
  TextField, Toolbar, Typography,
} from "@mui/material";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { useCallback, useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import {
  countries, currentRoute, describe, emptyOrder, ordersOn, pageCount, report, routes, save,
} from "./desk.js";

function Orders() {
  const [page, setPage] = useState(1);
  const [shown, setShown] = useState(null);
  const [archived, setArchived] = useState([]);
  const turnTo = (next) => {
    setPage(next);
    report("page", { page: next });
  };
  const archive = () => {
    setArchived([...archived, shown.id]);
    report("archive", { id: shown.id });
    setShown(null);
  };
  return (
    <>
      <Typography variant="h5" component="h1">Orders</Typography>
      <Stack direction="row" spacing={2} sx={{ alignItems: "center" }}>
        <Button disabled={page === 1} onClick={() => turnTo(page - 1)}>Previous page</Button>
        <Typography>{`Page ${page} of ${pageCount}`}</Typography>
        <Button disabled={page === pageCount} onClick={() => turnTo(page + 1)}>Next page</Button>
      </Stack>
      <Table size="small" aria-label="Orders">
        <TableHead>
          <TableRow>
            {["Order", "Customer", "Status", "Total", "Actions"].map((title) => (
              <TableCell key={title}>{title}</TableCell>
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {ordersOn(page).map((order) => (
            <TableRow key={order.id} hover>
              <TableCell>{order.id}</TableCell>
              <TableCell>{order.customer}</TableCell>
              <TableCell>{archived.includes(order.id) ? "Archived" : order.status}</TableCell>
              <TableCell>{order.total}</TableCell>
              <TableCell>
                <Button size="small" onClick={() => setShown(order)}>{`Open ${order.id}`}</Button>
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      {shown && (
        <Dialog open onClose={() => setShown(null)}>
          <DialogTitle>{`Order ${shown.id}`}</DialogTitle>
          <DialogContent>{`${shown.customer} owes ${shown.total}.`}</DialogContent>
          <DialogActions>
            <Button onClick={() => setShown(null)}>Cancel</Button>
            <Button onClick={archive}>Archive</Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

function Notes({ onChange }) {
  const host = useRef(null);
  useEffect(() => {
    const quill = new Quill(host.current, { theme: "snow" });
    quill.root.setAttribute("role", "textbox");
    quill.root.setAttribute("aria-label", "Notes");
    quill.on("text-change", () => onChange(quill.getText().trim()));
  }, [onChange]);
  return <div><div ref={host} /></div>;
}

function NewOrder() {
  const [order, setOrder] = useState({ ...emptyOrder, notes: "" });
  const [result, setResult] = useState("");
  const setNotes = useCallback((notes) => setOrder((old) => ({ ...old, notes })), []);
  const field = (name) => ({
    size: "small",
    value: order[name],
    onChange: (event) => setOrder({ ...order, [name]: event.target.value }),
  });
  const submit = async (event) => {
    event.preventDefault();
    setResult(await save(order));
  };
  const gift = (
    <Checkbox checked={order.gift} onChange={(event) => setOrder({ ...order, gift: event.target.checked })} />
  );
  return (
    <Stack component="form" spacing={2} onSubmit={submit}>
      <Typography variant="h5" component="h1">New order</Typography>
      <TextField label="Customer" {...field("customer")} />
      <TextField label="Country" select {...field("country")}>
        {countries.map((country) => <MenuItem key={country} value={country}>{country}</MenuItem>)}
      </TextField>
      <FormControlLabel label="Gift wrap" control={gift} />
      <TextField label="Delivery" type="date" slotProps={{ inputLabel: { shrink: true } }} {...field("delivery")} />
      <Notes onChange={setNotes} />
      <Button type="submit" variant="contained">Save order</Button>
      <Typography id="state">{describe(order)}</Typography>
      {result && <Alert>{result}</Alert>}
    </Stack>
  );
}

function App() {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => addEventListener("hashchange", () => setRoute(currentRoute())), []);
  return (
    <>
      <AppBar position="static">
        <Toolbar component="nav" variant="dense">
          {routes.map(({ hash, label }) => <Button key={hash} color="inherit" href={hash}>{label}</Button>)}
        </Toolbar>
      </AppBar>
      <main>{route === "#new" ? <NewOrder /> : <Orders />}</main>
    </>
  );
}

createRoot(document.getElementById("app")).render(<App />);
