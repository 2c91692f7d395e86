import { createRoot } from "react-dom/client";
import { PriceTag } from "./PriceTag.jsx";

createRoot(document.getElementById("app")).render(<main><PriceTag /></main>);
