<script setup>
const price = 42;
</script>

<template>
  <p><button id="price">{{ price }} EUR</button></p>
</template>
