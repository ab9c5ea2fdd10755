/** @param {{ me: Api.Me }} _props */
export const InvitesChoice = (_props) => null;
