<script>let price = $state(42);</script>

<button id="price">{price} EUR</button>
