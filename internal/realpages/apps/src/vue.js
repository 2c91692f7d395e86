import {
  ElAlert, ElButton, ElCheckbox, ElDatePicker, ElDialog, ElForm, ElFormItem, ElInput, ElLink,
  ElOption, ElSelect, ElSpace, ElTable, ElTableColumn,
} from "element-plus";
import "element-plus/dist/index.css";
import { createApp } from "vue";
import {
  countries, currentRoute, describe, emptyOrder, ordersOn, pageCount, report, routes, save,
} from "./desk.js";

const Orders = {
  components: { ElButton, ElDialog, ElSpace, ElTable, ElTableColumn },
  data: () => ({ page: 1, pageCount, shown: null, archived: [] }),
  computed: {
    orders() {
      return ordersOn(this.page).map((order) =>
        this.archived.includes(order.id) ? { ...order, status: "Archived" } : order,
      );
    },
  },
  methods: {
    turnTo(page) {
      this.page = page;
      report("page", { page });
    },
    archive() {
      this.archived.push(this.shown.id);
      report("archive", { id: this.shown.id });
      this.shown = null;
    },
  },
  template: `
    <h1>Orders</h1>
    <el-space>
      <el-button :disabled="page === 1" @click="turnTo(page - 1)">Previous page</el-button>
      <span>Page {{ page }} of {{ pageCount }}</span>
      <el-button :disabled="page === pageCount" @click="turnTo(page + 1)">Next page</el-button>
    </el-space>
    <el-table :data="orders" row-key="id" size="small">
      <el-table-column prop="id" label="Order" />
      <el-table-column prop="customer" label="Customer" />
      <el-table-column prop="status" label="Status" />
      <el-table-column prop="total" label="Total" />
      <el-table-column label="Actions" v-slot="{ row }">
        <el-button size="small" @click="shown = row">Open {{ row.id }}</el-button>
      </el-table-column>
    </el-table>
    <el-dialog v-if="shown" :model-value="true" :title="'Order ' + shown.id" @close="shown = null">
      {{ shown.customer }} owes {{ shown.total }}.
      <template #footer>
        <el-button @click="shown = null">Cancel</el-button>
        <el-button type="primary" @click="archive">Archive</el-button>
      </template>
    </el-dialog>`,
};

const NewOrder = {
  components: { ElAlert, ElButton, ElCheckbox, ElDatePicker, ElForm, ElFormItem, ElInput, ElOption, ElSelect },
  data: () => ({ order: { ...emptyOrder }, countries, result: "" }),
  methods: {
    describe,
    async submit() {
      this.result = await save(this.order);
    },
  },
  template: `
    <h1>New order</h1>
    <el-form :model="order" label-width="100px" @submit.prevent="submit">
      <el-form-item label="Customer"><el-input v-model="order.customer" /></el-form-item>
      <el-form-item label="Country">
        <el-select v-model="order.country">
          <el-option v-for="country in countries" :key="country" :value="country" />
        </el-select>
      </el-form-item>
      <el-form-item><el-checkbox v-model="order.gift">Gift wrap</el-checkbox></el-form-item>
      <el-form-item label="Delivery">
        <el-date-picker v-model="order.delivery" value-format="YYYY-MM-DD" />
      </el-form-item>
      <el-button type="primary" native-type="submit">Save order</el-button>
      <p id="state">{{ describe(order) }}</p>
      <el-alert v-if="result" type="success" :title="result" :closable="false" />
    </el-form>`,
};

createApp({
  components: { ElLink, ElSpace, NewOrder, Orders },
  data: () => ({ route: currentRoute(), routes }),
  mounted() {
    addEventListener("hashchange", () => (this.route = currentRoute()));
  },
  template: `
    <nav style="padding: 12px 24px">
      <el-space size="large">
        <el-link v-for="{ hash, label } in routes" :key="hash" :href="hash">{{ label }}</el-link>
      </el-space>
    </nav>
    <main><new-order v-if="route === '#new'" /><orders v-else /></main>`,
}).mount("#app");
