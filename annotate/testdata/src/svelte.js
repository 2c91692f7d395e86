import { mount } from "svelte";
import PriceTag from "./PriceTag.svelte";

mount(PriceTag, { target: document.getElementById("app") });
