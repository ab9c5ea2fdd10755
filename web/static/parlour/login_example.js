const button = document.querySelector("#sign-in");
const show = (text) => (document.querySelector("#result").textContent = text);

async function trade({ code, error }) {
  if (error) return show(`Google said: ${error}`);
  try {
    const response = await fetch("/_ah/api/yahtzee/v1/auth/user", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ auth_code: code }),
    });
    const body = await response.json();
    show(response.ok ? `jwt_token: ${body.jwt_token}` : body.error.message);
  } catch {
    show("The server could not be reached.");
  }
}

button.addEventListener("click", () => {
  if (!window.google) return show("Google's script did not load.");
  google.accounts.oauth2
    .initCodeClient({
      client_id: button.dataset.clientId,
      scope: "openid email profile",
      ux_mode: "popup",
      callback: trade,
      error_callback: ({ type }) => trade({ error: type }),
    })
    .requestCode();
});
