/** @param {{ me: Api.Me }} _props */
export const Identities = (_props) => null;
