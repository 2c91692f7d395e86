import { createApp, h } from "vue";
import PriceTag from "./PriceTag.vue";

createApp({ render: () => h("main", h(PriceTag)) }).mount("#app");
